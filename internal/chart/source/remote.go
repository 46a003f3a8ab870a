package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"strings"

	"helm.sh/helm/v3/pkg/cli"
	"helm.sh/helm/v3/pkg/downloader"
	"helm.sh/helm/v3/pkg/getter"
	"helm.sh/helm/v3/pkg/registry"
	"helm.sh/helm/v3/pkg/repo"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/finding/secret"
)

// inRepository reports whether ref is REPO/NAME for a repository that the user has added to Helm.
func inRepository(ref string) (bool, error) {
	name, chart, _ := strings.Cut(ref, "/")
	if chart == "" || strings.Contains(ref, ":") || strings.HasPrefix(name, ".") || name == "" {
		return false, nil
	}
	config := cli.New().RepositoryConfig
	repositories, err := repo.LoadFile(config)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("%s: %w", config, err)
	}
	return repositories.Has(name), nil
}

// download uses Helm's repositories, credentials, certificates and downloader plugins, and writes no file.
func download(ctx context.Context, ref string, opts Options) (*chart.Chart, error) {
	address, err := url.Parse(ref)
	name := secret.Address(ref)
	if err != nil && name != ref {
		// The cause would quote a part of the password.
		return nil, errors.New("the chart's address is malformed; percent-encode any of / ? # % and spaces in its credentials")
	} else if err != nil {
		return nil, fmt.Errorf("the chart's address is malformed: %w", errors.Unwrap(err))
	}
	if chart, version, found := strings.Cut(ref, "@"); found && address.Scheme == "" {
		ref, opts.Version = chart, version
	}

	archive, err := interruptible(ctx, ref, func() ([]byte, error) {
		c, err := newClient(opts)
		if err != nil {
			return nil, err
		}
		return c.chart(ref, opts.Version)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return chart.LoadArchive(name, bytes.NewReader(archive))
}

// interruptible runs a download, and hides the credentials of its address in the error.
// Helm's getters take no context, so an interrupt leaves one behind until the process ends.
func interruptible(ctx context.Context, address string, get func() ([]byte, error)) ([]byte, error) {
	var archive []byte
	done := make(chan error, 1)
	go func() {
		var err error
		archive, err = get()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if err == nil {
			return archive, nil
		}
		var credentials secret.Set
		credentials.AddAddress(address)
		return nil, errors.New(credentials.Hide(secret.HideAddresses(err.Error(), address), nil))
	}
}

// A client downloads with the user's configuration of Helm. It serves one download.
type client struct{ downloader.ChartDownloader }

func newClient(opts Options) (*client, error) {
	settings := cli.New()
	options := []registry.ClientOption{registry.ClientOptCredentialsFile(settings.RegistryConfig)}
	if opts.PlainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	// A repository's index may point into a registry too.
	registryClient, err := registry.NewClient(options...)
	return &client{downloader.ChartDownloader{
		Out:              io.Discard,
		Getters:          getters(settings),
		RegistryClient:   registryClient,
		RepositoryConfig: settings.RepositoryConfig,
		RepositoryCache:  settings.RepositoryCache,
	}}, err
}

// chart downloads REPO/NAME or a URL.
func (c *client) chart(ref, version string) ([]byte, error) {
	address, err := c.ResolveChartVersion(ref, version)
	if err != nil {
		return nil, err
	}
	return c.get(address.String(), c.Options...)
}

func (c *client) get(address string, options ...getter.Option) ([]byte, error) {
	scheme, _, _ := strings.Cut(address, "://")
	g, err := c.Getters.ByScheme(scheme)
	if err != nil {
		return nil, err
	}
	archive, err := g.Get(address, append(options, getter.WithRegistryClient(c.RegistryClient),
		getter.WithAcceptHeader("application/gzip,application/octet-stream"))...)
	if err != nil {
		return nil, err
	}
	return archive.Bytes(), nil
}
