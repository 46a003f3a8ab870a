package main

import (
	"fmt"
	"io/fs"
	"os"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartest/chartest/internal/data/yamltext"
)

// pluginPrefix starts the name of a plugin package.
const pluginPrefix = "helm-chartest"

// A plugin is plugin.yaml without its hooks, which build what a package already holds.
type plugin struct{ Name, Version, Usage, Description, Command string }

func readPlugin(path string) (p plugin, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return p, err
	}
	if err := yaml.Unmarshal(data, &p); err != nil {
		return p, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// files lays out one package for every Helm. Helm 3 wants plugin.yaml at the top of the archive, and Helm 4 in a
// folder named as the archive is before its version, so both are there.
// Helm 3 also makes only the folders that the archive lists.
func (p plugin) files(commands []file) []file {
	dir := pluginPrefix + "/"
	files := []file{
		{name: dir, mode: fs.ModeDir | 0o755},
		p.manifest(dir+"plugin.yaml", p.Command),
		p.manifest("plugin.yaml", strings.Replace(p.Command, "/bin/", "/"+dir+"bin/", 1)),
		{name: dir + "bin/", mode: fs.ModeDir | 0o755},
	}
	for _, command := range commands {
		command.name = dir + "bin/" + command.name
		files = append(files, command)
	}
	return files
}

func (p plugin) manifest(name, command string) file {
	return file{name: name, mode: 0o644, data: []byte(yamltext.Encode(map[string]any{
		"name": p.Name, "version": p.Version, "usage": p.Usage, "description": p.Description, "command": command,
	}))}
}
