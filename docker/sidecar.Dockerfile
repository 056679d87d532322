# The detector alone, with no ROS. Build it from the repository's root.
# torch brings its own CUDA libraries, so the one image uses a GPU if it is given one, and otherwise the CPU.
FROM python:3.12-slim-bookworm

# owlvit or groundingdino
ARG DETECTOR=owlvit

# For Grounding DINO's OpenCV. Debian keeps only the newest version of each package, so none can be pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgl1 libglib2.0-0 libgomp1 \
    && rm -rf /var/lib/apt/lists/*

ENV PIP_NO_CACHE_DIR=1 XIAO_HEI_DETECTOR=${DETECTOR} XIAO_HEI_CACHE_DIR=/cache/xiao_hei HF_HOME=/cache/hub
WORKDIR /opt/xiao_hei
COPY . .
RUN docker/install-sidecar.sh "${DETECTOR}" \
    && useradd --create-home --uid 1000 sidecar \
    && install -d -o sidecar /cache

USER 1000
VOLUME /cache
EXPOSE 8766
# The first start fetches the model into /cache.
HEALTHCHECK --interval=15s --timeout=15s --start-period=30m CMD ["python", "docker/sidecar_health.py", "8766"]
# It refuses to start without XIAO_HEI_PERCEPTION_TOKEN.
CMD ["xiao-hei", "sidecar", "--host", "0.0.0.0", "--port", "8766"]
