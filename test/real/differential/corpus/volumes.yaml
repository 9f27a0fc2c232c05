apiVersion: v1
kind: Pod
metadata: {name: mounts}
spec:
  containers:
    - name: app
      image: app
      volumeMounts:
        - {name: scratch, mountPath: /tmp, subPath: app}
        - {name: data, mountPath: /data, readOnly: true, recursiveReadOnly: Enabled, subPathExpr: $(POD)/logs}
      volumeDevices: [{name: disk, devicePath: /dev/xvda}]
  volumes:
    - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
    - {name: data, persistentVolumeClaim: {claimName: data}}
    - name: disk
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {kind: scratch}}
          spec: {accessModes: [ReadWriteOnce], volumeMode: Block, resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: projections}
spec:
  serviceAccountName: app
  containers: [{name: app, image: app}]
  volumes:
    - {name: settings, configMap: {name: app, defaultMode: 420, items: [{key: app.ini, path: conf/app.ini, mode: 256}]}}
    - {name: tls, secret: {secretName: tls, items: [{key: tls.crt, path: cert.pem}]}}
    - name: self
      downwardAPI:
        items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: cores, resourceFieldRef: {containerName: app, resource: limits.cpu}}
    - name: all
      projected:
        sources:
          - serviceAccountToken: {path: token, expirationSeconds: 3600, audience: vault}
          - configMap: {name: roots, items: [{key: ca.crt, path: ca.crt}]}
          - secret: {name: login, items: [{key: user, path: user}]}
          - downwardAPI: {items: [{path: namespace, fieldRef: {fieldPath: metadata.namespace}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: network-disks}
spec:
  containers: [{name: app, image: app}]
  volumes:
    - {name: nfs, nfs: {server: nas.example.com, path: /exports/app}}
    - {name: csi, csi: {driver: secrets.csi.example.com, nodePublishSecretRef: {name: store}, volumeAttributes: {class: app}}}
    - {name: iscsi, iscsi: {targetPortal: "192.0.2.9:3260", iqn: "iqn.2001-04.com.example:disk1", lun: 1, initiatorName: "iqn.2001-04.com.example:node"}}
    - {name: fc, fc: {targetWWNs: [500a0982991b8dc5], lun: 2}}
    - {name: ceph, cephfs: {monitors: ["192.0.2.10:6789"]}}
    - {name: rbd, rbd: {monitors: ["192.0.2.10:6789"], image: disk}}
    - {name: gluster, glusterfs: {endpoints: gluster, path: volume}}
    - {name: git, gitRepo: {repository: "https://git.example.com/site.git", directory: site}}
    - {name: flex, flexVolume: {driver: example/lvm, options: {size: 1g}}}
---
apiVersion: v1
kind: Pod
metadata: {name: vendor-disks}
spec:
  containers: [{name: app, image: app}]
  volumes:
    - {name: ebs, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
    - {name: gce, gcePersistentDisk: {pdName: disk, partition: 1}}
    - {name: azure-disk, azureDisk: {diskName: disk, diskURI: "https://store.example.com/vhds/disk.vhd"}}
    - {name: azure-managed, azureDisk: {kind: Managed, diskName: disk, diskURI: /subscriptions/1/disks/disk}}
    - {name: azure-file, azureFile: {secretName: azure, shareName: share}}
    - {name: cinder, cinder: {volumeID: disk, secretRef: {name: cinder}}}
    - {name: vsphere, vsphereVolume: {volumePath: "[store] disk.vmdk"}}
    - {name: flocker, flocker: {datasetName: data}}
    - {name: quobyte, quobyte: {registry: "registry:7861", volume: data, tenant: shop}}
    - {name: photon, photonPersistentDisk: {pdID: disk}}
    - {name: portworx, portworxVolume: {volumeID: disk}}
    - {name: scaleio, scaleIO: {gateway: "https://gateway.example.com", system: io, volumeName: disk, secretRef: {name: io}}}
    - {name: storageos, storageos: {volumeName: disk, volumeNamespace: shop, secretRef: {name: os}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: restored}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  storageClassName: fast
  selector: {matchLabels: {tier: gold}}
  resources: {requests: {storage: 10Gi}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: cloned}
spec:
  accessModes: [ReadWriteOncePod]
  resources: {requests: {storage: 10Gi}}
  dataSource: {kind: PersistentVolumeClaim, name: original}
  dataSourceRef: {kind: PersistentVolumeClaim, name: original}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local}
spec:
  capacity: {storage: 100Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Retain
  storageClassName: local
  local: {path: /mnt/disks/ssd1}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: csi}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteMany]
  volumeAttributesClassName: gold
  csi: {driver: disk.csi.example.com, volumeHandle: disk-1, nodeStageSecretRef: {name: stage, namespace: storage}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: host}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Recycle
  hostPath: {path: /data}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: iscsi}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  iscsi: {targetPortal: 192.0.2.9, iqn: eui.0123456789ABCDEF, lun: 0, chapAuthSession: true, secretRef: {name: chap}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: fc}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  fc: {wwids: [3600508b400105e21]}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: ceph}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  cephfs: {monitors: [192.0.2.10], secretRef: {name: ceph}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: rbd}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  rbd: {monitors: [192.0.2.10], image: disk}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: gluster}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  glusterfs: {endpoints: gluster, endpointsNamespace: storage, path: volume}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: azure}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  azureFile: {secretName: azure, secretNamespace: storage, shareName: share}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: cinder}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  cinder: {volumeID: disk, secretRef: {name: cinder, namespace: storage}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: flex}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  flexVolume: {driver: example/lvm, options: {size: 1g}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: scaleio}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  scaleIO: {gateway: gateway, system: io, volumeName: disk, secretRef: {name: io}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: storageos}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  storageos: {volumeName: disk, secretRef: {name: os, namespace: storage}}
