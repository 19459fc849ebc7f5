import { mask, type Repository } from "#core";
import type { Policy } from "#fitness-gate";
import { raiseAlert, type Alert } from "#ledger";

export interface SupervisorEvent {
  event: string;
  message: string;
}

export interface Events {
  emit(event: string, message: string): void;
  /** Emits the event, and sends it to the policy's targets too. */
  alert(policy: Policy, alert: Alert): Promise<void>;
}

export function createEvents(repository: Repository, onEvent: (event: SupervisorEvent) => void): Events {
  const emit = (event: string, message: string): void => onEvent({ event, message: mask(message) });
  return {
    emit,
    async alert({ alerts }, alert) {
      emit(alert.event, alert.message);
      for (const failure of await raiseAlert(repository, alerts, alert)) emit("alert-failed", failure);
    },
  };
}
