/**
 * {@link io.tickwell.wheel.TimingWheel} is a hierarchical timing wheel, free of threads and clocks.
 * {@link io.tickwell.wheel.WheelTimer} adds both, to make an in-process timer.
 */
@NullMarked
package io.tickwell.wheel;

import org.jspecify.annotations.NullMarked;
