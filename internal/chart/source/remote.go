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

	type result struct {
		archive *bytes.Buffer
		err     error
	}
	// Helm's getters take no context, so an interrupt leaves one behind until the process ends.
	done := make(chan result, 1)
	go func() {
		archive, err := fetch(ref, opts)
		done <- result{archive, err}
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case r := <-done:
		if r.err == nil {
			return chart.LoadArchive(name, r.archive)
		}
		var credentials secret.Set
		credentials.AddAddress(ref)
		return nil, fmt.Errorf("%s: %s", name, credentials.Hide(secret.HideAddresses(r.err.Error(), ref), nil))
	}
}

func fetch(ref string, opts Options) (*bytes.Buffer, error) {
	settings := cli.New()
	d := downloader.ChartDownloader{
		Out:              io.Discard,
		Getters:          getter.All(settings),
		RepositoryConfig: settings.RepositoryConfig,
		RepositoryCache:  settings.RepositoryCache,
	}
	clientOptions := []registry.ClientOption{registry.ClientOptCredentialsFile(settings.RegistryConfig)}
	if opts.PlainHTTP {
		clientOptions = append(clientOptions, registry.ClientOptPlainHTTP())
	}
	var err error
	// A repository's index may point into a registry too.
	if d.RegistryClient, err = registry.NewClient(clientOptions...); err != nil {
		return nil, err
	}
	address, err := d.ResolveChartVersion(ref, opts.Version)
	if err != nil {
		return nil, err
	}
	g, err := d.Getters.ByScheme(address.Scheme)
	if err != nil {
		return nil, err
	}
	return g.Get(address.String(), append(d.Options,
		getter.WithRegistryClient(d.RegistryClient), getter.WithAcceptHeader("application/gzip,application/octet-stream"))...)
}
