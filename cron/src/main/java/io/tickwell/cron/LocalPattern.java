package io.tickwell.cron;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.util.BitSet;

/** The wall-clock times that an expression names. It knows no zone, and matches some day. */
record LocalPattern(
    BitSet seconds,
    BitSet minutes,
    BitSet hours,
    Days days,
    BitSet months,
    boolean firesInBothPasses) {

  LocalDateTime atOrAfter(LocalDateTime from) {
    LocalDate today = from.toLocalDate();
    LocalDate day = dayAtOrAfter(today);
    if (!day.equals(today)) {
      return day.atTime(firstIn(hours.nextSetBit(0)));
    }
    int hour = from.getHour();
    if (hours.get(hour)) {
      int second = seconds.nextSetBit(from.getSecond());
      if (minutes.get(from.getMinute()) && second >= 0) {
        return from.withSecond(second);
      }
      int minute = minutes.nextSetBit(from.getMinute() + 1);
      if (minute >= 0) {
        return today.atTime(hour, minute, seconds.nextSetBit(0));
      }
    }
    int later = hours.nextSetBit(hour + 1);
    return later >= 0 ? today.atTime(firstIn(later)) : atOrAfter(today.plusDays(1).atStartOfDay());
  }

  private LocalTime firstIn(int hour) {
    return LocalTime.of(hour, minutes.nextSetBit(0), seconds.nextSetBit(0));
  }

  private LocalDate dayAtOrAfter(LocalDate from) {
    YearMonth month = YearMonth.from(from);
    int day = dayIn(month, from.getDayOfMonth());
    while (day < 0) {
      month = month.plusMonths(1);
      day = dayIn(month, 1);
    }
    return month.atDay(day);
  }

  private int dayIn(YearMonth month, int from) {
    return months.get(month.getMonthValue()) ? days.atOrAfter(month, from) : -1;
  }
}
