// The seven interruptions. overlay.js says what a design holds.
skidpad.scenes.modal = ({ variant }, tell) => {
  const { make } = skidpad.parts;
  const { CARD, SOLID, button, closer, heading, paragraph } = skidpad.dialogParts;
  const CENTRED = "left: 50%; top: 50%; translate: -50% -50%;";
  const CROSS = "position: absolute; top: 10px; right: 12px; background: none; font-size: 26px; color: #666;";
  const QUIET = "padding: 0; background: none; color: #666; text-decoration: underline; font-size: 14px;";
  const SHADOW = "box-shadow: 0 4px 24px #0004;";
  const row = (css, ...children) => make("div", `display: flex; align-items: center; ${css}`, {}, ...children);

  /** The card itself takes the focus, so that a stray Enter presses nothing. */
  const card = (holder, css, ...children) => holder.appendChild(make("div", css, { tabindex: "-1" }, ...children));
  const framed = (title, css) => (layer) =>
    layer.appendChild(make("iframe", `position: absolute; border: 0; ${css}`, { title }));

  const newsletter = {
    label: "Newsletter",
    backdrop: "#0f172a99",
    fill(layer, close) {
      const field = "flex: 1; min-width: 0; padding: 11px 12px; border: 1px solid #aaa; border-radius: 8px;";
      const email = make("input", `${field} font-size: 15px;`, { type: "email", placeholder: "Your inbox address" });
      card(
        layer,
        `${CARD} ${CENTRED} width: min(460px, 92vw); text-align: center;`,
        closer("×", CROSS, close, { "aria-label": "Close" }),
        heading("Get 10% off"),
        paragraph("Join our newsletter for news, tips and members' offers. One email a month."),
        row(
          "gap: 8px;",
          email,
          button("Subscribe", SOLID, () => email.value && email.checkValidity() && close()),
        ),
        closer("No thanks", `${QUIET} margin-top: 16px;`, close),
      );
      return email;
    },
  };

  const consent = {
    label: "Privacy settings",
    backdrop: "#0006",
    inShadow: true,
    insists: true,
    fill(layer, close) {
      const text =
        "We and our 847 partners use cookies to store and access information on your device, to personalise " +
        "content and ads, and to measure our audience. You can change your mind at any time.";
      const outlined = `${SOLID} background: #fff; color: #1b6e3c; box-shadow: inset 0 0 0 1.5px;`;
      return card(
        layer,
        `${CARD} inset: auto 0 0; padding: 26px 5vw; border-radius: 0; display: flex; flex-wrap: wrap; gap: 16px 40px;`,
        make(
          "div",
          "flex: 1 1 320px;",
          {},
          heading("We value your privacy", "font-size: 19px;"),
          paragraph(text, "margin: 0;"),
        ),
        row(
          "gap: 12px;",
          closer("Reject all", outlined, close),
          closer("Accept all", `${SOLID} background: #1b6e3c;`, close),
        ),
      );
    },
  };

  const app_install = {
    label: "Get the app",
    backdrop: "transparent",
    fill(layer, close) {
      const icon =
        "flex: none; width: 60px; height: 60px; border-radius: 14px; color: #fff; font: 34px/60px sans-serif;";
      const rating = make("div", "color: #b8860b; font-size: 13px;", {}, "★★★★★ 4.8 · 21K ratings · Free");
      return card(
        layer,
        `${CARD} ${SHADOW} left: 50%; bottom: 0; translate: -50%; width: min(520px, 100vw); padding: 22px 26px; border-radius: 18px 18px 0 0;`,
        row(
          "gap: 16px;",
          make(
            "div",
            `${icon} text-align: center; background: linear-gradient(135deg, #5b8def, #8a4fff);`,
            { "aria-hidden": "true" },
            "✦",
          ),
          make("div", "", {}, heading("It's better in the app", "margin: 0 0 4px; font-size: 19px;"), rating),
        ),
        row(
          "gap: 22px; margin-top: 18px; justify-content: end;",
          closer("Not now", `${QUIET} text-decoration: none; font-size: 15px;`, close),
          button("Install", `${SOLID} padding-inline: 40px; border-radius: 22px; background: #2563eb;`),
        ),
      );
    },
  };

  const paywall = {
    label: "Membership offer",
    backdrop: "linear-gradient(#fff0, #fffd 35%)",
    insists: true,
    frame: framed("Offer", `left: 0; bottom: 0; width: 100%; height: min(330px, 90vh); ${SHADOW}`),
    fill: (body, close) =>
      card(
        body,
        "height: 100vh; padding: 38px 20px; outline: 0; background: #fff; border-top: 3px solid #111; text-align: center;",
        heading("You have reached your limit of free visits", "font: 700 30px/1.2 Georgia, serif; color: #111;"),
        paragraph("Become a member for unlimited access. The first month is on us, and you can cancel at any time."),
        button("See membership plans", `${SOLID} padding: 14px 44px; border-radius: 3px; background: #111;`),
        closer("Continue without membership", `${QUIET} display: block; margin: 22px auto 0;`, close),
      ),
  };

  const countdown = {
    label: "Flash sale",
    backdrop: "#000b",
    fill(layer, close) {
      const digits = "margin: 18px 0 24px; font-size: 54px; font-weight: 700; font-variant-numeric: tabular-nums;";
      const clock = make("div", digits, { role: "timer" }, "00:14:59");
      let left = 899;
      const ticking = setInterval(() => {
        clock.firstChild.data = new Date(--left * 1000).toISOString().slice(11, 19);
        if (!left || !layer.isConnected) clearInterval(ticking);
      }, 1000);
      return card(
        layer,
        `${CARD} ${CENTRED} width: min(520px, 92vw); text-align: center; color: #fff; background: linear-gradient(150deg, #d61f45, #7a0c52);`,
        closer("×", `${CROSS} top: 6px; right: 6px; font-size: 17px; color: #fff9;`, close, {
          "aria-label": "Dismiss",
        }),
        heading("FLASH SALE: 30% OFF", "font-size: 34px; letter-spacing: 0.02em;"),
        paragraph("Hurry! This offer ends in", "margin: 0; color: #ffe;"),
        clock,
        button("Claim my discount", `${SOLID} padding: 14px 40px; background: #ffd43b; color: #311; font-weight: 700;`),
      );
    },
  };

  const video = {
    label: "Advertisement",
    backdrop: "#000d",
    frame: framed("Video player", `${CENTRED} width: min(720px, 94vw); height: min(405px, 90vh);`),
    fill(body, close) {
      const scenery =
        "radial-gradient(circle at 72% 44%, #fff3c4 7%, #ffd27a00 8%), radial-gradient(90% 50% at 12% 82%, #23304f 60%, #0000 60.4%), " +
        "radial-gradient(80% 40% at 90% 88%, #35406b 60%, #0000 60.4%), linear-gradient(#41306e, #e8745a 52%, #ffc27a 68%, #16233f 68.3%)";
      const played = make("div", "position: absolute; left: 0; bottom: 0; height: 4px; width: 8%; background: #fc0;");
      const skip = "position: absolute; right: 0; bottom: 44px; padding: 11px 20px; background: #000b; color: #fff;";
      const player = card(
        body,
        `position: relative; height: 100vh; padding: 60px 44px; outline: 0; color: #fff; background: ${scenery};`,
        heading("Your next escape", "font-size: 38px;"),
        paragraph("Island breaks from three nights", "color: #fff; font-size: 18px;"),
        make("div", "position: absolute; left: 14px; bottom: 14px; font-size: 13px;", {}, "❚❚  Ad 1 of 2 · 0:30"),
        closer("Skip ad", `${skip} border: 1px solid #fff8; font-size: 16px;`, close),
        played,
      );
      played.animate({ width: "100%" }, { duration: 30_000, iterations: Infinity, easing: "steps(30)" });
      return player;
    },
  };

  const location = {
    label: "Share your location",
    backdrop: "transparent",
    inShadow: true,
    fill(layer, close) {
      const pill = `${SOLID} padding: 8px 20px; border-radius: 18px; background: #d3e3fd; color: #041e49; font-size: 13px;`;
      const pin = make(
        "span",
        "width: 13px; height: 13px; border: 4px solid #555; border-radius: 50% 50% 50% 0; rotate: -45deg;",
      );
      return card(
        layer,
        `${CARD} ${SHADOW} left: min(110px, 4vw); top: 8px; width: min(330px, 92vw); padding: 18px 20px; border-radius: 12px;`,
        heading(`${window.location.hostname} wants to`, "font-size: 15px; font-weight: 600;"),
        row("gap: 12px; margin: 14px 0 20px; font-size: 14px; color: #444;", pin, "Know your location"),
        row("gap: 8px; justify-content: end;", closer("Allow", pill, close), closer("Block", pill, close)),
      );
    },
  };

  return skidpad.showOverlay({ newsletter, consent, app_install, paywall, countdown, video, location }[variant], tell);
};
