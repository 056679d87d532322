# ROS 2 Jazzy with Nav2, the workspace, the furniture and the detector. Build it from the repository's root.
FROM ros:jazzy-ros-base

# ROS's repository keeps only the newest version of each package, so none can be pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        build-essential libgl1 libgomp1 libudev1 libx11-6 python3-dev python3-setuptools python3-venv \
        ros-jazzy-nav2-bringup ros-jazzy-rmw-cyclonedds-cpp \
    && rm -rf /var/lib/apt/lists/*

ENV PIP_NO_CACHE_DIR=1 XIAO_HEI_CACHE_DIR=/opt/xiao_hei/cache
WORKDIR /opt/xiao_hei
COPY . .
RUN /ros_entrypoint.sh make setup PYTHON=/usr/bin/python3 \
    && /ros_entrypoint.sh env --chdir=ros2_ws colcon build

# The cache also takes the embeddings of new words, so any user may write there.
RUN HF_HOME=/tmp/hub docker/entrypoint.sh xiao-hei fetch-assets \
    && rm -rf /tmp/hub \
    && install -d /data/runs \
    && chmod -R a+rwX cache /data

ENV HOME=/tmp
USER 1000
WORKDIR /data
ENTRYPOINT ["/opt/xiao_hei/docker/entrypoint.sh"]
CMD ["xiao-hei", "launch", "sim"]
