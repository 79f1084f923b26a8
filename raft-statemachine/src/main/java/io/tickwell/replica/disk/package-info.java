/** Keeps rows in RocksDB, written behind the log in large sorted files. */
@NullMarked
package io.tickwell.replica.disk;

import org.jspecify.annotations.NullMarked;
