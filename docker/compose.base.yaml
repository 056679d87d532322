# What the simulator, a robot and the challenge have in common. It is not for running by itself.
services:
  xiao-hei:
    image: xiao-hei
    build: {context: .., dockerfile: docker/Dockerfile}
    init: true
    user: ${HOST_UID:-1000}  # the run folder is yours, and Fast DDS shares memory only within one user
    stop_grace_period: 15s  # the goal is cancelled at once, but the run folder takes up to 10 s
    env_file:
      - {path: ../.env, required: false}
    volumes:
      - {type: bind, source: ../runs, target: /data/runs, bind: {create_host_path: false}}
