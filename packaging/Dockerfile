# Build it from the repository's root: docker build --file packaging/Dockerfile .
FROM rust:1.96-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN cargo build --profile dist --locked --package blockdeck

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ca-certificates curl git htop lynx ncurses-term tini tmux tzdata vim \
    && rm -rf /var/lib/apt/lists/*
# The terminals run as `player`, who cannot enter the folder above the server's, and so cannot read
# the RCON password. The Minecraft image has the id 1000.
RUN useradd --create-home --uid 2000 --shell /bin/bash player \
    && install --directory --mode 700 /srv/minecraft /srv/minecraft/server
COPY --from=build /source/target/dist/blockdeck /usr/local/bin/
ENV BLOCKDECK_BIND=0.0.0.0:3000 \
    BLOCKDECK_DATA_DIR=/var/lib/blockdeck \
    BLOCKDECK_SERVER_DIR=/srv/minecraft/server \
    BLOCKDECK_SESSION_USER=player \
    BLOCKDECK_SUPERVISOR=docker
VOLUME /var/lib/blockdeck /home/player
EXPOSE 3000
# tini collects the processes that shells leave behind.
ENTRYPOINT ["tini", "--", "blockdeck"]
CMD ["serve"]
