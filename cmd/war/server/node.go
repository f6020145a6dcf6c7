package main

import (
	"fmt"
	"log/slog"
	"math"
	"net"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/remote"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"
)

// node is this process's actor system. It opens a socket only if there are peers.
type node struct {
	flags  flags
	system *actor.ActorSystem
	remote *remote.Remote
	actors []*actor.PID
}

func (f flags) startNode(log *slog.Logger) (n *node, err error) {
	n = &node{flags: f, system: actor.NewActorSystem(
		actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return log.With("library", "Proto.Actor") }),
		actor.WithDeadLetterRequestLogging(false), // a zone that is not there yet is asked again
	)}
	if len(f.peers) == 0 {
		return n, nil
	}
	_, service, _ := net.SplitHostPort(f.peers[f.node]) // parseFlags has checked it
	port, err := net.LookupPort("tcp", service)
	if err != nil {
		return nil, fmt.Errorf("--peers: %w", err)
	}
	// A message to a peer that is down waits until gRPC has reached it again.
	reconnect := grpc.ConnectParams{Backoff: backoff.Config{BaseDelay: 50 * time.Millisecond, Multiplier: 1.5, MaxDelay: time.Second}, MinConnectTimeout: 20 * time.Second}
	n.remote = remote.NewRemote(n.system, remote.Configure(f.bind, port,
		remote.WithAdvertisedHost(f.peers[f.node]),
		remote.WithDialOptions(grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithConnectParams(reconnect), grpc.WithNoProxy()),
		remote.WithCallOptions(grpc.WaitForReady(true)),
		remote.WithServerOptions(grpc.MaxRecvMsgSize(math.MaxInt32)),
	))
	defer func() {
		if cause := recover(); cause != nil { // that is how Start reports a port that is taken
			n, err = nil, fmt.Errorf("%v", cause)
		}
	}()
	n.remote.Start()
	return n, nil
}

func (n *node) pidOf(zone int) *actor.PID {
	if peer := n.flags.nodeOf(zone); peer != n.flags.node {
		return actor.NewPID(n.flags.peers[peer], actorName(zone))
	}
	return n.system.NewLocalPID(actorName(zone))
}

func (n *node) spawn(name string, a actor.Actor) error {
	pid, err := n.system.Root.SpawnNamed(actor.PropsFromProducer(func() actor.Actor { return a }), name)
	if err == nil {
		n.actors = append(n.actors, pid)
	}
	return err
}

// stop lets each zone finish the message that it is on.
func (n *node) stop() {
	for _, pid := range n.actors {
		_ = n.system.Root.StopFuture(pid).Wait() // a zone that takes too long ends with the process
	}
	if n.remote != nil {
		n.remote.Shutdown(false)
	}
}
