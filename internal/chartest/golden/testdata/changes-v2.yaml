# How this case differs from default.yaml. Recorded by chartest run --update.
chartest: changes/v2
removed:
  - Service/app
changed:
  ConfigMap/app:
    lines:
      data["app.ini"]: |
        @@
        -level=info
        +level=debug
  Deployment/app:
    set:
      spec.containers[name=app].args[value=--level=info]: --level=debug
      spec.replicas: 3
      spec.selector["a.b/c"]: d
    remove:
      - spec.paused
    insertBefore:
      spec.containers[name=app].env[name=A]:
        - name: X
    append:
      spec.containers[name=app].env:
        - name: Z
    order:
      spec.containers[name=app].env:
        - B
        - A
---
apiVersion: v1
kind: Secret
metadata:
  name: app
