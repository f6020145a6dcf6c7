module github.com/btlua/btlua/cmd/war/window

go 1.25.0

require (
	github.com/btlua/btlua v0.0.0
	github.com/fsnotify/fsnotify v1.10.1
	github.com/hajimehoshi/ebiten/v2 v2.10.6
	github.com/spf13/pflag v1.1.0
)

require (
	github.com/ebitengine/gomobile v0.0.0-20260820040257-d11f821a26a6 // indirect
	github.com/ebitengine/hideconsole v1.0.0 // indirect
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/yuin/gopher-lua v1.1.2 // indirect
	golang.org/x/sync v0.22.0 // indirect
	golang.org/x/sys v0.47.0 // indirect
	layeh.com/gopher-luar v1.0.11 // indirect
)

replace github.com/btlua/btlua => ../../..
