module github.com/btlua/btlua/tests/bench

go 1.25.6

require (
	github.com/btlua/btlua v0.0.0
	github.com/joeycumines/go-behaviortree v1.11.0
	github.com/magicsea/behavior3go v0.0.4
	github.com/yuin/gopher-lua v1.1.2
	layeh.com/gopher-luar v1.0.11
)

require github.com/joeycumines/go-bigbuff v1.21.0 // indirect

replace github.com/btlua/btlua => ../..
