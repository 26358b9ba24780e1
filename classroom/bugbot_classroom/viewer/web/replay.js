// Opens the recordings that are packed into this page. A report has several, with a picture of each.
(async () => {
  const holders = [...document.querySelectorAll(".recording")], picks = [...document.querySelectorAll(".pick")];
  for (const [index, holder] of holders.entries()) {
    const run = await Run.unpack(holder.textContent), pick = picks[index];
    if (!pick) {
      player.setSpeed(run.starts.length > 3 ? 200 : 1);
      player.open(run);
      continue;
    }
    drawMat(pick.querySelector("canvas"), run, run.seconds, { small: true });
    pick.onclick = () => {
      for (const each of picks) each.setAttribute("aria-pressed", each === pick);
      player.open(run, { time: run.seconds, playing: false });
    };
    if (pick.getAttribute("aria-pressed") === "true") pick.click();
  }
})();
