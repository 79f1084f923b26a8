package io.tickwell.protocol;

import java.time.Duration;
import java.time.Instant;

/** The API's stated limits. */
public final class Limits {
  public static final int QUEUE_NAME_LENGTH = 128;
  public static final int ID_BYTES = 256;
  public static final int REQUEST_ID_BYTES = 128;
  public static final int PAYLOAD_BYTES = 256 * 1024;
  public static final int HEADER_BYTES = 8 * 1024;
  public static final int BATCH_ITEMS = 10_000;
  public static final int BATCH_BYTES = 4 * 1024 * 1024;

  /** Above {@link #BATCH_BYTES}, so that a batch just too large gets a message that says so. */
  public static final int MESSAGE_BYTES = 2 * BATCH_BYTES;

  /** In one message, counting those of its items and each header as three. */
  public static final int MESSAGE_FIELDS = 500_000;

  public static final int REASON_LENGTH = 1024;
  public static final int WORKER_WINDOW = 10_000;
  public static final int QUEUES = 10_000;
  public static final int QUEUES_PER_PAGE = 1000;
  public static final int DEFAULT_PAGE_SIZE = 100;
  public static final int PAGE_BYTES = 3 * 1024 * 1024;
  public static final int CRON_BYTES = 512;
  public static final int ZONE_BYTES = 64;
  public static final Duration SHORTEST_INTERVAL = Duration.ofMillis(10);
  public static final Duration LONGEST_RETENTION = Duration.ofDays(365);
  public static final Instant EARLIEST_DUE_TIME = Instant.parse("2000-01-01T00:00:00Z");

  /** 100 years, with every leap day that they can hold. */
  public static final Duration LONGEST_DELAY = Duration.ofDays(36_525);

  public static final Duration LONGEST_WAIT = Duration.ofSeconds(60);
  public static final Duration DEFAULT_HOLD = Duration.ofSeconds(30);
  public static final Duration LONGEST_HOLD = Duration.ofHours(12);

  /** How long the answer to a {@code request_id} is kept. */
  public static final Duration REQUEST_ID_WINDOW = Duration.ofMinutes(10);

  private Limits() {}
}
