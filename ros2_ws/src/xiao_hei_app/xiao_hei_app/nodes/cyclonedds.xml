<?xml version="1.0" encoding="UTF-8"?>
<CycloneDDS xmlns="https://cdds.io/config">
  <Domain Id="any">
    <!-- A node that is killed is missed after 3 s, not 10. -->
    <Discovery><LeaseDuration>3 s</LeaseDuration></Discovery>
    <!-- Room for a few images, as far as net.core.rmem_max allows. With `min`, a node would not start on less. -->
    <Internal><SocketReceiveBufferSize max="16 MiB"/></Internal>
  </Domain>
</CycloneDDS>
