// Dist builds a release: for each platform an archive of both commands and a Helm plugin package, and a file of
// their checksums. Run it from the top of the repository.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	allPlatforms    = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64"
	versionVariable = "github.com/chartest/chartest/internal/cli.version"
)

func main() {
	out := flag.String("out", "dist", "folder to write to")
	platforms := flag.String("platforms", allPlatforms, "list of OS/ARCH")
	host := flag.Bool("host", false, "build only for this machine and with Go's usual flags, which is quick but not for release")
	flag.Parse()
	if *host {
		*platforms = runtime.GOOS + "/" + runtime.GOARCH
	}
	if err := release(*out, strings.Split(*platforms, ","), !*host); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func release(out string, platforms []string, portable bool) error {
	p, err := readPlugin("plugin.yaml")
	if err != nil {
		return err
	}
	readme, err := os.ReadFile("README.md")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums []string
	for _, platform := range platforms {
		goos, goarch, ok := strings.Cut(platform, "/")
		if !ok {
			return fmt.Errorf("got the platform %q, want OS/ARCH", platform)
		}
		fmt.Fprintln(os.Stderr, "building for", platform)
		commands, err := build(goos, goarch, p.Version, portable)
		if err != nil {
			return err
		}
		pack, extension := tarGzip, ".tar.gz"
		if goos == "windows" {
			pack, extension = zipped, ".zip"
		}
		stem := p.Version + "-" + goos + "-" + goarch
		for _, a := range []archive{
			{"chartest-" + stem + extension, pack, append(commands, file{name: "README.md", mode: 0o644, data: readme})},
			{pluginPrefix + "-" + stem + ".tgz", tarGzip, p.files(commands)},
		} {
			data, err := a.pack(a.files)
			if err != nil {
				return fmt.Errorf("%s: %w", a.name, err)
			}
			if err := os.WriteFile(filepath.Join(out, a.name), data, 0o644); err != nil {
				return err
			}
			fmt.Println(filepath.Join(out, a.name))
			checksums = append(checksums, fmt.Sprintf("%x  %s\n", sha256.Sum256(data), a.name))
		}
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), []byte(strings.Join(checksums, "")), 0o644)
}

// build returns both commands. Portable ones are static, and hold no path of this machine.
func build(goos, goarch, version string, portable bool) ([]file, error) {
	dir, err := os.MkdirTemp("", "chartest-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	cmd := exec.Command("go", "build", "-o", dir, "-ldflags", "-s -w -X "+versionVariable+"="+version)
	cmd.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch)
	if portable {
		cmd.Args, cmd.Env = append(cmd.Args, "-trimpath"), append(cmd.Env, "CGO_ENABLED=0")
	}
	cmd.Args = append(cmd.Args, "./cmd/chartest", "./cmd/schemagen")
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("build for %s/%s: %w", goos, goarch, err)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var commands []file
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		commands = append(commands, file{name: entry.Name(), mode: 0o755, data: data})
	}
	return slices.Clip(commands), nil
}
