package io.tickwell.wheelbench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openjdk.jmh.runner.options.CommandLineOptions;

class ComparisonTest {
  @ParameterizedTest
  @CsvSource({"-h,true", "-l,true", "-lp,true", "-lprof,true", "-lrf,true", "Bare,false"})
  void aRequestForHelpOrAListRunsNoBenchmark(String argument, boolean text) throws Exception {
    assertThat(Comparison.asksOnlyForText(new CommandLineOptions(argument))).isEqualTo(text);
  }
}
