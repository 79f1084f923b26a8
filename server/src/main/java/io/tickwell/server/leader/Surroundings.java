package io.tickwell.server.leader;

import io.tickwell.server.leader.control.Errands;
import io.tickwell.server.leader.delivery.WebhookPoster;
import io.tickwell.server.leader.state.Arc;
import io.tickwell.server.leader.state.ReadAhead;

/**
 * A leader's place in the cluster, and what it can ask of the world beyond its log.
 *
 * @param webhooks must run what it is given on the leader's thread
 */
public record Surroundings(Arc arc, Errands shards, WebhookPoster webhooks, ReadAhead readAhead) {}
