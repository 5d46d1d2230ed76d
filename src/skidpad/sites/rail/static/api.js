// Calls to the JSON API. Nothing here tries again: whether and when to do so is the user's decision.
import { t } from "./settings.js";

export class ApiError extends Error {
  constructor(status, reply) {
    super(typeof reply?.message === "string" ? reply.message : t("Something went wrong. Please try again."));
    this.status = status;
    this.field = reply?.field;
  }
}

export async function api(method, path, body) {
  const headers = { Accept: "application/json", ...(body && { "Content-Type": "application/json" }) };
  const response = await fetch(`/api${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (!response?.ok || !reply) throw new ApiError(response?.status, reply);
  return reply;
}

export const get = (path) => api("GET", path);
