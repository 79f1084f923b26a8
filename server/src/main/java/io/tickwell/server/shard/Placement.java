package io.tickwell.server.shard;

import io.tickwell.server.leader.control.Errands;
import io.tickwell.server.leader.delivery.WebhookPoster;
import io.tickwell.server.leader.state.Arc;

/** A shard's part of the ring, and its ways to the other shards and to webhooks. */
public record Placement(Arc arc, Errands shards, WebhookPoster webhooks) {}
