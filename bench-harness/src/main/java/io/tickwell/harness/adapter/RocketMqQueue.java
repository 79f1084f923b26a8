package io.tickwell.harness.adapter;

import static io.tickwell.bench.cluster.PortBlock.HOST;

import io.tickwell.bench.driver.Timer;
import io.tickwell.bench.driver.TimerQueue;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;

/** RocketMQ timer messages. The ack only advances an offset, which the client commits later. */
public final class RocketMqQueue implements TimerQueue {
  private static final String NAME_SERVER = HOST + ":19876";
  private static final String TOPIC = "timers";

  private final DefaultMQProducer producer = new DefaultMQProducer("producer");

  public RocketMqQueue() throws Exception {
    producer.setNamesrvAddr(NAME_SERVER);
    producer.setSendMsgTimeout(30_000);
    producer.start();
  }

  @Override
  public String name() {
    return TOPIC;
  }

  @Override
  public void add(Timer timer) throws Exception {
    requireFlushed(producer.send(message(timer)));
  }

  /** The batch API refuses timer messages, so they are pipelined. */
  @Override
  public void addAll(List<Timer> timers) throws Exception {
    var pending = new CountDownLatch(timers.size());
    var callback =
        new SendCallback() {
          @Override
          public void onSuccess(SendResult result) {
            requireFlushed(result);
            pending.countDown();
          }

          @Override
          public void onException(Throwable cause) {
            Background.fail(cause);
          }
        };
    for (Timer timer : timers) {
      producer.send(message(timer), callback);
    }
    pending.await();
  }

  @Override
  public Subscription consume(Handler handler) throws Exception {
    var consumer = new DefaultMQPushConsumer("worker");
    consumer.setNamesrvAddr(NAME_SERVER);
    consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    consumer.setPullBatchSize(500);
    consumer.setConsumeMessageBatchMaxSize(500);
    consumer.setPullThresholdForQueue(20_000);
    consumer.setConsumeConcurrentlyMaxSpan(20_000);
    consumer.setConsumeThreadMin(2);
    consumer.subscribe(TOPIC, "*");
    consumer.registerMessageListener(
        (MessageListenerConcurrently)
            (messages, context) -> {
              messages.forEach(message -> handler.fired(message.getBody()));
              handler.acked(messages.size());
              return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
            });
    consumer.start();
    return Subscription.UNTIL_EXIT;
  }

  /** The id is not set as a message key: RocketMQ could not cancel by it, only index it. */
  private static Message message(Timer timer) {
    var message = new Message(TOPIC, timer.payload());
    message.putUserProperty("id", timer.id());
    message.setDeliverTimeMs(timer.dueMillis());
    return message;
  }

  private static void requireFlushed(SendResult result) {
    if (result.getSendStatus() != SendStatus.SEND_OK) {
      Background.fail(new IllegalStateException("not flushed: " + result));
    }
  }
}
