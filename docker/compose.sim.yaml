# The app and the embedded simulator, with one question:
#   mkdir -p runs && QUESTION="Find the sofa." docker compose -f docker/compose.sim.yaml up --build
services:
  xiao-hei:
    extends: {file: compose.base.yaml, service: xiao-hei}
    shm_size: 512mb  # images travel through shared memory
    command: [xiao-hei, launch, sim, "once:=true", "question:=${QUESTION:-Find the sofa.}", "nav2:=${NAV2:-false}"]
