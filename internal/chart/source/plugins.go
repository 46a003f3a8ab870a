package source

import (
	"os"
	"path/filepath"
	"strings"

	"helm.sh/helm/v3/pkg/cli"
	"helm.sh/helm/v3/pkg/getter"
	"helm.sh/helm/v3/pkg/plugin"
	"sigs.k8s.io/yaml"
)

// A pluginFile is what a plugin.yaml says about downloads, in Helm 3's format or in Helm 4's.
type pluginFile struct {
	Name          string
	Downloaders   []plugin.Downloaders
	RuntimeConfig struct {
		ProtocolCommands []struct {
			Protocols       []string
			PlatformCommand []plugin.PlatformCommand
		}
	}
}

// getters returns Helm's own, and those of plugins. getter.All would give up on all plugins at the first that is in
// Helm 4's format, or broken.
func getters(settings *cli.EnvSettings) getter.Providers {
	providers := getter.Getters()
	for _, parent := range filepath.SplitList(settings.PluginsDirectory) {
		entries, _ := os.ReadDir(parent) // Most users have no plugins.
		for _, entry := range entries {
			dir := filepath.Join(parent, entry.Name())
			var file pluginFile
			text, err := os.ReadFile(filepath.Join(dir, plugin.PluginFileName))
			if err != nil || yaml.Unmarshal(text, &file) != nil {
				continue
			}
			for _, d := range file.downloaders() {
				providers = append(providers,
					getter.Provider{Schemes: d.Protocols, New: getter.NewPluginGetter(d.Command, settings, file.Name, dir)})
			}
		}
	}
	return providers
}

func (f pluginFile) downloaders() []plugin.Downloaders {
	all := f.Downloaders
	for _, entry := range f.RuntimeConfig.ProtocolCommands {
		// An error means that it has no command for this platform.
		if program, args, err := plugin.PrepareCommands(entry.PlatformCommand, false, nil); err == nil {
			command := strings.Join(append([]string{program}, args...), " ")
			all = append(all, plugin.Downloaders{Protocols: entry.Protocols, Command: command})
		}
	}
	return all
}
