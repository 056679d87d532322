# The detector for robots elsewhere. It is reached from this machine only, unless ADDRESS names another of its own.
#   XIAO_HEI_PERCEPTION_TOKEN=... ADDRESS=192.168.1.20 docker compose -f docker/compose.sidecar.yaml up --build
services:
  sidecar:
    image: xiao-hei-sidecar:${DETECTOR:-owlvit}
    build:
      context: ..
      dockerfile: docker/sidecar.Dockerfile
      args: {DETECTOR: "${DETECTOR:-owlvit}"}
    init: true
    restart: unless-stopped
    environment:
      XIAO_HEI_PERCEPTION_TOKEN: ${XIAO_HEI_PERCEPTION_TOKEN:?set it to a long secret, here and on the robot}
    ports: ["${ADDRESS:-127.0.0.1}:${PORT:-8766}:8766"]
    volumes: ["cache:/cache"]

volumes:
  cache:
