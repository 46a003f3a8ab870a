# How this case differs from default.yaml. Recorded by chartest run --update.
chartest: changes/v2
renamed:
  default in namespace: prod
  release-name: orders
  release-name in instance: orders-prod
fromDefault:
  <labels>: Pod/orders at metadata.labels
  <tag2>: tag of Pod/orders at spec.containers[name=orders].image
  <version>: Pod/orders at metadata.labels.version
---
apiVersion: v1
kind: Pod
metadata: {name: orders-worker, namespace: prod, labels: {<labels>: all, part: -worker}}
spec:
  account: default
  containers:
    - {name: orders, args: [--version=<version>], image: "shop:<tag2>"}
  script: |
    run orders
    echo <tag> v<version>
