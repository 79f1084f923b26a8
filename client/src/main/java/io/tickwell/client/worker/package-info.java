/** Workers: the stream protocol, flow control, and the threads that run handlers. */
@NullMarked
package io.tickwell.client.worker;

import org.jspecify.annotations.NullMarked;
