# Three faults: the VIPs lie outside the default machine network, the plugin is gone, and noProxy has a wildcard.
apiVersion: v1
baseDomain: example.com
metadata:
  name: lab
controlPlane:
  name: master
  replicas: 3
compute:
  - name: worker
    replicas: 0
networking:
  networkType: OpenShiftSDN
platform:
  baremetal:
    apiVIPs: [192.168.40.5]
    ingressVIPs: [192.168.40.6]
proxy:
  httpProxy: http://proxy.example.com:3128
  noProxy: "*.example.com,192.168.40.0/24"
pullSecret: ${PULL_SECRET}
