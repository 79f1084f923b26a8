package io.tickwell.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EscapesTest {
  @Test
  void plainWordsOfAnyScriptStayAsTheyAre() {
    assertThat(Escapes.word("order-12345")).isEqualTo("order-12345");
    assertThat(Escapes.word("订单/é😀")).isEqualTo("订单/é😀");
  }

  @Test
  void anythingElseIsQuoted() {
    assertThat(Escapes.word("")).isEqualTo("\"\"");
    assertThat(Escapes.word("a b")).isEqualTo("\"a b\"");
    assertThat(Escapes.word("a\nb")).isEqualTo("\"a\\nb\"");
    assertThat(Escapes.word("a\\nb")).isEqualTo("\"a\\\\nb\"");
  }

  @Test
  void terminalControlsAndDirectionMarksAreSpeltOut() {
    assertThat(Escapes.line("\u001b[2J\u009b\u007f\u202e\u2028\r"))
        .isEqualTo("\\u001b[2J\\u009b\\u007f\\u202e\\u2028\\r");
  }

  @Test
  void everyCharacterSurvivesQuotingAndASecondEscape() {
    StringBuilder all = new StringBuilder();
    IntStream.rangeClosed(0, Character.MAX_CODE_POINT).forEach(all::appendCodePoint);
    String shown = Escapes.line(Escapes.quoted(all.toString()));

    assertThat(shown.codePoints().filter(Character::isISOControl).count()).isZero();
    assertThat(JsonParser.parseString(shown).getAsString().contentEquals(all)).isTrue();
  }
}
