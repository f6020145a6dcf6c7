// The types of what the server sends. docs/live.md describes each field.

/**
 * @typedef {{ name: string, value: string, inexact?: boolean }} Entry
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
 *
 * @typedef {object} Problem
 * @property {string} file
 * @property {number} line
 * @property {string} message
 * @property {number} [node]
 * @property {number} [agent]
 * @property {number} [update]
 * @property {number} count
 */
export {};
