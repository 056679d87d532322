# Gives the sidecar a GPU, through NVIDIA's container toolkit:
#   docker compose -f docker/compose.sidecar.yaml -f docker/compose.cuda.yaml up --build
services:
  sidecar:
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}
