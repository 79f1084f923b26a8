# Build from the repository root: docker build -f deploy/Dockerfile -t tickwell .

FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -Dquick -Dmaven.test.skip=true -pl cli -am package \
    && rm -rf cli/target/tickwell/lib/classes-*

# Ubuntu, because RocksDB's native library needs glibc.
FROM eclipse-temurin:17-jre-noble
# Health checks use curl.
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/*
# A new volume takes its owner from this directory.
RUN groupadd --gid 10001 tickwell \
    && useradd --uid 10001 --gid 10001 --create-home tickwell \
    && install -d -o 10001 -g 10001 /var/lib/tickwell
COPY --from=build /src/cli/target/tickwell /opt/tickwell
# The build's class-data archive was for another Java and path. Nodes also run without one.
RUN /opt/tickwell/bin/tickwell-archive || true
ENV PATH=/opt/tickwell/bin:$PATH
ENV TICKWELL_DATA=/var/lib/tickwell
ENV TICKWELL_LISTEN=0.0.0.0:7700
USER 10001:10001
WORKDIR /home/tickwell
VOLUME /var/lib/tickwell
# gRPC, HTTP, Raft.
EXPOSE 7700 7701 7702
ENTRYPOINT ["/opt/tickwell/bin/tickwell"]
CMD ["serve"]
