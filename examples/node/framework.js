// A framework on mesos-framework that keeps three tasks running, each with a port.
// Usage: node framework.js HOST:PORT LOG_FOLDER
"use strict";

const { Scheduler, Mesos } = require("mesos-framework");

const [master, logFolder] = process.argv.slice(2);
const [host, port] = master.split(":");
const { CommandInfo } = Mesos.getMesos();

const scheduler = new Scheduler({
  masterUrl: host,
  port,
  frameworkName: "api",
  masterConnectionTimeout: 75, // Five heartbeats; its default is less than one.
  logging: { path: logFolder, fileName: "framework.log" },
  tasks: {
    api: {
      instances: 3,
      resources: { cpus: 0.5, mem: 256, disk: 0, ports: 1 },
      commandInfo: new CommandInfo({ value: "./serve --port $PORT0" }),
    },
  },
});

scheduler.on("error", (error) => console.error(error.message));
scheduler.on("ready", () => scheduler.subscribe());
