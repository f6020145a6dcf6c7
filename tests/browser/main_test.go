package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// What the tests share is made when first needed, and TestMain ends it.
var cleanups []func()

func TestMain(m *testing.M) {
	defer func() {
		for _, clean := range cleanups {
			clean()
		}
	}()
	m.Run()
}

func findProgram(t *testing.T, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skipf("%s is not on PATH", names[0])
	return ""
}

var buildOnce = sync.OnceValues(func() (string, error) {
	dir, err := os.MkdirTemp("", "btlua")
	if err != nil {
		return "", err
	}
	cleanups = append(cleanups, func() { os.RemoveAll(dir) })
	binary := filepath.Join(dir, "btlua.exe")
	compile := exec.Command("go", "build", "-o", binary, "./cmd/btlua")
	compile.Dir = "../.."
	if output, err := compile.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return binary, nil
})

// btlua returns the path of the command.
func btlua(t *testing.T) string {
	t.Helper()
	binary, err := buildOnce()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}
