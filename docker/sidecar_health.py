"""The sidecar image's health check: exits with 0 if the sidecar on the given port answers."""

import os
import sys
import urllib.request

token = os.environ.get("XIAO_HEI_PERCEPTION_TOKEN", "").strip()
request = urllib.request.Request(
    f"http://127.0.0.1:{sys.argv[1]}/healthz", headers={"Authorization": f"Bearer {token}"}
)
try:
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=10).close()
except OSError as error:
    sys.exit(f"the sidecar does not answer: {error}")
