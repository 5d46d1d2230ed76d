// Which view belongs to which path.
import { profile, signIn } from "./account.js";
import { priceAlerts } from "./alerts.js";
import { chooseFare, namePassengers, reviewBooking } from "./booking.js";
import { page } from "./parts.js";
import { listPasses, reviewPass, showPass } from "./passes.js";
import { start } from "./router.js";
import { groupForm, groupQuote, groups, home, results, searchAgain } from "./search.js";
import { t } from "./settings.js";
import { thanks } from "./thanks.js";
import { chooseRefund, listTrips, reviewRefund, showTrip } from "./trips.js";

start([
  [/^\/$/, home],
  [/^\/journeys$/, results, searchAgain],
  [/^\/booking\/fare$/, chooseFare],
  [/^\/booking\/passengers$/, namePassengers],
  [/^\/booking\/review$/, reviewBooking],
  [/^\/passes$/, listPasses],
  [/^\/passes\/review$/, reviewPass],
  [/^\/passes\/(?<product>\w+)$/, showPass],
  [/^\/groups$/, groups],
  [/^\/groups\/quote$/, groupQuote, groupForm],
  [/^\/trips$/, listTrips],
  [/^\/trips\/(?<reference>\w+)$/, showTrip],
  [/^\/trips\/(?<reference>\w+)\/cancel$/, chooseRefund],
  [/^\/trips\/(?<reference>\w+)\/refund$/, reviewRefund],
  [/^\/alerts$/, priceAlerts],
  [/^\/profile$/, profile],
  [/^\/sign-in$/, signIn],
  [/^\/thanks\/(?<kind>order|cancellation)$/, thanks],
  [/^/, () => page(t("Page not found"), t("No train stops at this address."))],
]);
