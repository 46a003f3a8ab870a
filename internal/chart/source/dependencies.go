package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/getter"
	"helm.sh/helm/v3/pkg/registry"
	"helm.sh/helm/v3/pkg/repo"

	"github.com/chartest/chartest/internal/chart"
	"github.com/chartest/chartest/internal/finding/secret"
	"github.com/chartest/chartest/internal/textfile"
)

// downloads remembers what a command has fetched, because its charts mostly share their dependencies.
type downloads struct {
	// The lock also keeps two plugins from running at once: Helm tells them of themselves through our environment.
	sync.Mutex
	indexes  map[string]func() (*repo.IndexFile, error)
	archives map[chart.Missing][]byte
}

// Load loads a local folder or archive. Under DependencyUpdate it first fetches what a folder lacks.
//
// Helm's own Manager would not do. It wants each repository added first, rewrites the lock file, updates every
// repository that the user has, and makes copies of file:// dependencies, which then go stale.
func Load(ctx context.Context, path string, opts Options) (*chart.Chart, error) {
	loaded, err := chart.Load(path)
	if err != nil || !opts.DependencyUpdate || len(loaded.Missing()) == 0 {
		return loaded, err
	}
	for _, missing := range loaded.Missing() {
		if err := fetchDependency(ctx, missing, opts); err != nil {
			return nil, err
		}
	}
	return chart.Load(path)
}

// fetchDependency puts a dependency's archive into charts/.
func fetchDependency(ctx context.Context, missing chart.Missing, opts Options) error {
	if missing.Repository == "" {
		return nil // Whoever needs it says that it is missing.
	}
	archive, err := interruptible(ctx, missing.Repository, func() ([]byte, error) { return opts.dependency(missing) })
	if err == nil {
		err = vendor(missing, archive)
	}
	if err != nil {
		return fmt.Errorf("%s: fetch dependency %s %s from %s: %w", filepath.Join(missing.Dir, chartutil.ChartfileName),
			missing.Name, missing.Version, secret.Address(missing.Repository), err)
	}
	return nil
}

// vendor writes an archive into charts/, if it is the one that is missing.
func vendor(missing chart.Missing, archive []byte) error {
	sub, err := chart.LoadArchive("the archive", bytes.NewReader(archive))
	if err != nil {
		return err
	}
	if !missing.Fits(sub) {
		return fmt.Errorf("the archive holds %s %s", sub.Name(), sub.Version())
	}
	dir := filepath.Join(missing.Dir, chartutil.ChartsDir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return textfile.Write(filepath.Join(dir, sub.Name()+"-"+sub.Version()+".tgz"), archive, dir)
}

func (o Options) dependency(missing chart.Missing) ([]byte, error) {
	d := o.downloads
	if d == nil {
		d = new(downloads)
	}
	d.Lock()
	defer d.Unlock()
	if d.archives == nil {
		d.archives, d.indexes = map[chart.Missing][]byte{}, map[string]func() (*repo.IndexFile, error){}
	}
	missing.Dir = ""
	if archive, known := d.archives[missing]; known {
		return archive, nil
	}
	client, err := newClient(o)
	if err != nil {
		return nil, err
	}
	var archive []byte
	if registry.IsOCI(missing.Repository) {
		archive, err = client.chart(strings.TrimSuffix(missing.Repository, "/")+"/"+missing.Name, missing.Version)
	} else {
		archive, err = d.fromRepository(client, missing)
	}
	if err == nil {
		d.archives[missing] = archive
	}
	return archive, err
}

func (d *downloads) fromRepository(c *client, missing chart.Missing) ([]byte, error) {
	entry, err := c.repository(missing.Repository)
	if err != nil {
		return nil, err
	}
	if d.indexes[missing.Repository] == nil {
		d.indexes[missing.Repository] = sync.OnceValues(func() (*repo.IndexFile, error) { return c.index(entry) })
	}
	index, err := d.indexes[missing.Repository]()
	if err != nil {
		return nil, err
	}
	version, err := index.Get(missing.Name, missing.Version)
	if err != nil || len(version.URLs) == 0 {
		return nil, errors.New("the repository's index has no such version of the chart")
	}
	address, err := repo.ResolveReferenceURL(entry.URL, version.URLs[0])
	if err != nil {
		return nil, err
	}
	// With the repository's URL, Helm keeps the login from any other host that the index points to.
	return c.get(address, getter.WithURL(entry.URL),
		getter.WithBasicAuth(entry.Username, entry.Password), getter.WithPassCredentialsAll(entry.PassCredentialsAll),
		getter.WithTLSClientConfig(entry.CertFile, entry.KeyFile, entry.CAFile),
		getter.WithInsecureSkipVerifyTLS(entry.InsecureSkipTLSverify))
}

// repository returns the entry of `helm repo add` that a dependency means, or else one without a login.
func (c *client) repository(declared string) (*repo.Entry, error) {
	known, err := repo.LoadFile(c.RepositoryConfig)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", c.RepositoryConfig, err)
	}
	name := strings.TrimPrefix(strings.TrimPrefix(declared, "@"), "alias:")
	for _, entry := range known.Repositories {
		if entry == nil {
			continue
		}
		if entry.Name == name || strings.TrimRight(entry.URL, "/") == strings.TrimRight(declared, "/") {
			return entry, nil
		}
	}
	if !strings.Contains(declared, "://") {
		return nil, fmt.Errorf("no repository has that name; add it with `helm repo add %s URL`", name)
	}
	return &repo.Entry{URL: declared}, nil
}

// index downloads a repository's index. Helm's cached copy may be older than the version that a bot has just pinned.
func (c *client) index(entry *repo.Entry) (*repo.IndexFile, error) {
	repository, err := repo.NewChartRepository(entry, c.Getters)
	if err != nil {
		return nil, err
	}
	if repository.CachePath, err = os.MkdirTemp("", "chartest-index-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(repository.CachePath)
	file, err := repository.DownloadIndexFile()
	if err != nil {
		return nil, err
	}
	return repo.LoadIndexFile(file)
}
