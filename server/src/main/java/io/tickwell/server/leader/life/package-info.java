/** How tasks end, recur and expire. */
@NullMarked
package io.tickwell.server.leader.life;

import org.jspecify.annotations.NullMarked;
