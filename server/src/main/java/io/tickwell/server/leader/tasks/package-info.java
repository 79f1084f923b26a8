/** Decides the calls that name tasks: add, cancel and get. */
@NullMarked
package io.tickwell.server.leader.tasks;

import org.jspecify.annotations.NullMarked;
