package io.tickwell.cli;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Gives {@code --server} and each flag of {@code serve} a {@code TICKWELL_*} variable. */
record EnvironmentDefaults(Map<String, String> environment) implements IDefaultValueProvider {
  @Override
  public @Nullable String defaultValue(ArgSpec argument) {
    if (!(argument instanceof OptionSpec option) || !hasVariable(option)) {
      return null;
    }
    String name = option.longestName().substring("--".length());
    return Strings.emptyToNull(
        environment.get("TICKWELL_" + Ascii.toUpperCase(name).replace('-', '_')));
  }

  private static boolean hasVariable(OptionSpec option) {
    if (option.usageHelp() || option.versionHelp()) {
      return false;
    }
    return option.longestName().equals("--server") || option.command().name().equals("serve");
  }
}
