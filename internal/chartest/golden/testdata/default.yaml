# The expected output of this case. Recorded by chartest run --update.
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: app
data:
  app.ini: |
    [log]
    level=info
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  containers:
    - name: app
      args:
        - --level=info
        - --port=80
      env:
        - name: A
        - name: B
  paused: false
  replicas: 1
---
apiVersion: v1
kind: Service
metadata:
  name: app
