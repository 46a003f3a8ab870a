# Makes this repository a Helm plugin, which builds itself when it is installed from git.
# `task dist` makes the plugin packages from this file too, and takes the release's version from it.
name: chartest
version: 0.1.0
usage: test a chart against goldens, cluster checks and a schema made from Go structs
description: Runs chartest. `helm chartest schemagen` runs schemagen.
# Helm 3.14 knows neither platformHooks nor args, and Helm 4 still reads this older form.
command: $HELM_PLUGIN_DIR/bin/chartest
hooks:
  install: &build cd "$HELM_PLUGIN_DIR" && go build -o bin/ ./cmd/chartest ./cmd/schemagen
  update: *build
