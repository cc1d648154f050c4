# A Fabric server with CC:Tweaked, and Blockdeck beside it. docs/setup.md says how to start them.
name: blockdeck

services:
  minecraft:
    image: itzg/minecraft-server:java21
    environment:
      EULA: ${EULA:?Set EULA=TRUE if you accept the Minecraft EULA}
      TYPE: FABRIC
      VERSION: "1.21.1"
      # This takes CC:Tweaked's newest build, also if that is not marked as a release.
      MODRINTH_PROJECTS: fabric-api,cc-tweaked:alpha
      MEMORY: 2G
      # The image makes up an RCON password, and the panel reads it from server.properties.
      BROADCAST_RCON_TO_OPS: "false"
    ports:
      - "25565:25565"
    volumes:
      - ./server:/data
    # This is also what brings the server back after a scheduled restart.
    restart: unless-stopped
    stop_grace_period: 2m

  blockdeck:
    build:
      context: ..
      dockerfile: packaging/Dockerfile
    environment:
      RCON_HOST: minecraft
      BLOCKDECK_PUBLIC_URL: http://127.0.0.1:3000
      BLOCKDECK_BRIDGE_BIND: 0.0.0.0:7680
      BLOCKDECK_GAME_URL: http://blockdeck:7680
    ports:
      - "127.0.0.1:3000:3000"
    volumes:
      - ./server:/srv/minecraft/server:ro
      - data:/var/lib/blockdeck
      - home:/home/player
    restart: unless-stopped

volumes:
  data:
  home:
