// The types of what the server sends. docs/live.md describes each field.

/**
 * @typedef {{ name: string, value: string, inexact?: boolean, table?: boolean, items?: Entry[] }} Entry
 * @typedef {{ text: string, node?: number, pill?: boolean }[]} Phrase
 * @typedef {{ value: string, holders: number[], count: number }} Claim
 * @typedef {{ node: number, file: string, line: number, locals?: Entry[] }} Wait
 * @typedef {{ first: number, lines: string[] }} Excerpt
 * @typedef {{ active: Phrase[], result: Phrase, idle: Phrase[], states?: Phrase[] }} Summary
 *
 * @typedef {object} NodeMessage
 * @property {number} parent
 * @property {string} kind
 * @property {string} [name]
 * @property {string[]} [values]
 * @property {Entry[]} [options]
 * @property {string} file
 * @property {number} line
 * @property {boolean} [fact]
 * @property {boolean} [observer]
 * @property {boolean} [priority]
 * @property {string} title
 * @property {string} detail
 * @property {number} namesake
 * @property {string} [mod]
 * @property {number} [was]
 *
 * @typedef {object} TreeMessage
 * @property {number} version
 * @property {string} file
 * @property {NodeMessage[]} nodes
 * @property {string[]} keys
 * @property {string[]} inputs
 * @property {string[]} events
 *
 * @typedef {object} Step
 * @property {string} type
 * @property {number} [node]
 * @property {string} [status]
 * @property {string} [reason]
 * @property {number} [cause]
 * @property {string} [name]
 * @property {string} [text]
 * @property {string} [file]
 * @property {number} [line]
 * @property {string} [hint]
 *
 * @typedef {object} Card
 * @property {number} node
 * @property {string} status
 * @property {Phrase} [why]
 * @property {string} [tone]
 * @property {boolean} [faded]
 * @property {string} [reading]
 * @property {boolean} [watched]
 * @property {boolean} [blamed]
 * @property {string} [score]
 * @property {number} [share]
 *
 * @typedef {object} Frame
 * @property {number} seq
 * @property {number} agent
 * @property {number} update
 * @property {boolean} [between]
 * @property {number} now
 * @property {number[]} running
 * @property {number[]} readings
 * @property {Step[]} steps
 * @property {boolean} [cut]
 * @property {Entry[]} board
 * @property {number} [unshown]
 * @property {boolean} [whole]
 * @property {boolean} [gap]
 * @property {number} [branch]
 * @property {Card[]} [cards]
 * @property {Summary} [why]
 * @property {Phrase} [headline]
 * @property {{ event: string, text: string }[]} [log]
 * @property {string} [kind]
 * @property {string} [group]
 * @property {{ board?: Entry[], claims?: Claim[], unshown?: number }} [common]
 * @property {Wait[]} [waits]
 *
 * @typedef {object} State
 * @property {boolean} paused
 * @property {string} [hold]
 * @property {number} speed
 * @property {boolean} read_only
 * @property {number} agent
 * @property {number} agents
 * @property {{ node: number, on: string[] }[]} breakpoints
 * @property {{ node: number, on: string }} [hit]
 * @property {Phrase} [reached]
 * @property {string[]} [lost]
 * @property {number} [updates]
 * @property {boolean} [seeking]
 *
 * @typedef {object} Problem
 * @property {string} file
 * @property {number} line
 * @property {string} message
 * @property {number} [node]
 * @property {number} [agent]
 * @property {number} [update]
 * @property {number} count
 * @property {number} [id]
 * @property {Excerpt} [source]
 *
 * @typedef {{ id: number, status: string, active?: number, doing?: string, kind?: string, group?: string }} AgentRow
 *
 * @typedef {object} Replies what each route answers
 * @property {{ agents: AgentRow[], next?: number }} agents
 * @property {Excerpt} source
 * @property {Frame} failure
 *
 * @typedef {object} Command
 * @property {string} do
 * @property {number} [speed]
 * @property {number} [agent]
 * @property {number} [update]
 * @property {string} [name]
 * @property {string} [value]
 * @property {number} [tree]
 * @property {number} [node]
 * @property {string[]} [on]
 *
 * @typedef {object} News an event of the stream, or with the event "trouble" why there is no stream
 * @property {string} event
 * @property {string} data
 */
export {};
