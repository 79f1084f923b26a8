/** The replicated state as rows: their keys, how entries write them, and how leaders read them. */
@NullMarked
package io.tickwell.replica.rows;

import org.jspecify.annotations.NullMarked;
