module github.com/btlua/btlua

go 1.23.0

require (
	github.com/fsnotify/fsnotify v1.10.1
	github.com/spf13/pflag v1.1.0
	github.com/yuin/gopher-lua v1.1.2
	golang.org/x/term v0.34.0
	layeh.com/gopher-luar v1.0.11
)

require golang.org/x/sys v0.35.0
