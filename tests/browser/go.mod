module github.com/btlua/btlua/tests/browser

go 1.25

require (
	github.com/btlua/btlua v0.0.0
	github.com/chromedp/chromedp v0.24.0
)

require (
	github.com/chromedp/cdproto v0.160.1 // indirect
	github.com/go-json-experiment/json v0.0.0-20260213210345-44df1a37e875 // indirect
	github.com/yuin/gopher-lua v1.1.2 // indirect
	layeh.com/gopher-luar v1.0.11 // indirect
)

replace github.com/btlua/btlua => ../..
