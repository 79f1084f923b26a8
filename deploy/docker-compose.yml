# Three nodes on one machine: docker compose -f deploy/docker-compose.yml up --build --wait
# The API has no authentication, so ports are published on loopback only, and Raft's not at all.
name: tickwell

x-node: &node
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  command: ["serve"]
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: ["ALL"]
  security_opt: ["no-new-privileges:true"]
  healthcheck:
    test: ["CMD", "curl", "--fail", "--silent", "--show-error", "--noproxy", "*", "http://127.0.0.1:7701/readyz"]
    interval: 5s
    timeout: 3s
    retries: 3
    start_period: 60s

x-environment: &environment
  TICKWELL_PEERS: n1=n1:7700,n2=n2:7700,n3=n3:7700
  TICKWELL_JAVA_OPTS: -Xms1g -Xmx1g

services:
  n1:
    <<: *node
    environment:
      <<: *environment
      TICKWELL_NODE_ID: n1
    ports:
      - 127.0.0.1:7700:7700
      - 127.0.0.1:7701:7701
    volumes:
      - n1-data:/var/lib/tickwell

  n2:
    <<: *node
    environment:
      <<: *environment
      TICKWELL_NODE_ID: n2
    ports:
      - 127.0.0.1:7710:7700
      - 127.0.0.1:7711:7701
    volumes:
      - n2-data:/var/lib/tickwell

  n3:
    <<: *node
    environment:
      <<: *environment
      TICKWELL_NODE_ID: n3
    ports:
      - 127.0.0.1:7720:7700
      - 127.0.0.1:7721:7701
    volumes:
      - n3-data:/var/lib/tickwell

volumes:
  n1-data:
  n2-data:
  n3-data:
