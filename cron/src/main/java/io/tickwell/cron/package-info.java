/** {@link io.tickwell.cron.CronSchedule} says when a cron expression next fires in a time zone. */
@NullMarked
package io.tickwell.cron;

import org.jspecify.annotations.NullMarked;
