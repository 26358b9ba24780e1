/** Hears the server's updates, and comes back if it restarts. Returns a function that sends to it. */
function listen(onUpdate, onLost) {
  let socket;
  (function open() {
    socket = new WebSocket(`${location.href.replace(/^http/, "ws").replace(/[?#].*/, "")}/feed`);
    socket.onmessage = event => onUpdate(JSON.parse(event.data));
    socket.onclose = () => { onLost(); setTimeout(open, 2000); };
  })();
  return message => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
}
